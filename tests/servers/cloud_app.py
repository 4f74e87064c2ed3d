"""The app in Google Cloud mode on a dummy sign-in, so that no SDK looks for this machine's own."""

from functools import partial

import google.auth
from google import genai
from google.oauth2.credentials import Credentials

from refund_desk.launch import main
from tests.servers.gemini import KEY

if __name__ == "__main__":
    google.auth.default = lambda *_, **__: (Credentials(KEY), "shop")
    # At a custom address the SDK uses a project's credentials only if it is named in code.
    genai.Client = partial(genai.Client, project="shop", location="global")
    main()
