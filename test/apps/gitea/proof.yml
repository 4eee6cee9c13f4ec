projects:
  - id: gitea
    url: http://127.0.0.1:3000
    accounts:
      tester:
        steps:
          - Open /user/login
          - Fill "Username or Email Address" with "tester"
          - Fill "Password" with "[[secret.PASSWORD]]"
          - Click button "Sign In"
          - See link "Milestones"
