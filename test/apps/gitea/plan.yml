title: Gitea
checks:
  - criterion: A repository takes an issue, and can be downloaded
    steps:
      - Sign in as tester
      - Open /repo/create
      - Fill "Repository Name" with "[[unique]]"
      - Tick "Initialize Repository (Adds .gitignore, License and README)"
      - Click button "Create Repository"
      - See link "Initial commit"
      - Click button "Code"
      - Download link "Download ZIP" as archive
      - Click link "Issues" within main
      - Click link "New Issue"
      - Fill placeholder "Title" with "Maps for [[unique]]"
      - Fill placeholder "Leave a comment" with "नक्शे, 地图 and **bold** words"
      - Click button "Create Issue"
      - 'See heading "Maps for [[unique]] #1"'
      - See "地图 and bold words"
      - Click button "Close Issue"
      - See button "Reopen"
      - Request /tester/[[unique]]/raw/branch/main/README.md expecting status 200
    cleanup:
      - Open /tester/[[unique]]/settings
      - Click button "Delete This Repository"
      - Fill "Repository Name" within css ".modal" with "[[unique]]"
      - Click button "Delete Repository"
  - criterion: A visitor on a phone finds a user, and no settings
    viewport: phone
    steps:
      - Open /explore/users
      - Fill searchbox with "test"
      - Press Enter
      - Click link "tester"
      - See address containing "/tester"
      - Don't see link "Settings"
