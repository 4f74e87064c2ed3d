from refund_desk.audit.bounds import ELIGIBLE, THANKS, Bounds, asks_refund, asks_status, follow_ups

# The story and its opposite: enough to tell each fault apart, in a fraction of the time.
SMALL = Bounds(
    {asks_status(ELIGIBLE): follow_ups(ELIGIBLE), asks_refund(ELIGIBLE): follow_ups(ELIGIBLE)}
)
TINY = Bounds({asks_status(ELIGIBLE): (THANKS,)}, calls=1, targets=(ELIGIBLE,))


def failed(report):
    return [violation.check for violation in report.violations]
