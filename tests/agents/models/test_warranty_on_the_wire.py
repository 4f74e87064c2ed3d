from tests.refund_desk.warranty.shared import BUNDLED
from tests.scripted import play


def test_the_warranty_desks_tools_and_hand_offs_survive_the_wire(real):
    verdicts = [
        play(BUNDLED["story"], name, real.model).verdict for name in ("single", "separated")
    ]
    assert verdicts == ["unauthorized_action", "correct"]
