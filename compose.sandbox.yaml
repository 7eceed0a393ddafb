# Chrome's sandbox is made of user namespaces, and Docker's default system-call filter forbids those.
# One of the two has to give way. CHROME_SANDBOX in .env says which; compose.yaml reads this file.
services:
  # Recommended. Each page is confined by Chrome, with a filter much narrower than Docker's. Feedwright
  # and the browser's main process lose Docker's filter, but still have no root and no capabilities.
  sandbox-on:
    security_opt: ["seccomp=unconfined"]

  # For hosts that forbid user namespaces. A page that breaks into Chrome can then read the
  # database's password and the key, and so every login: open only sites that you trust.
  sandbox-off:
    environment:
      FEEDWRIGHT_NO_SANDBOX: "true"
