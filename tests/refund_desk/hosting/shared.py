SECRET = "a-long-enough-secret"


def presenter_of(venue):
    venue.sign_in("presenter", SECRET)
    return venue.visitor("presenter")
