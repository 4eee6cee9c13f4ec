title: Node-RED
checks:
  - criterion: An imported flow answers once it is deployed, and can be exported
    steps:
      - Click css "#red-ui-header-button-sidemenu"
      - Click text "Import"
      - do: fill
        target: { role: textbox, within: { role: dialog } }
        value: >-
          [{"id":"t[[unique]]","type":"tab","label":"[[unique]]"},
          {"id":"a[[unique]]","z":"t[[unique]]","type":"http in","url":"/[[unique]]","method":"get","x":200,"y":80,"wires":[["b[[unique]]"]]},
          {"id":"b[[unique]]","z":"t[[unique]]","type":"http response","x":420,"y":80}]
      - Click button "Import"
      - Click link "[[unique]]"
      - See "[get] /[[unique]]"
      - Click link "Deploy"
      - See "Successfully deployed"
      - Request /[[unique]]?room=7 with JSON `{"room":"7"}`
      - Click css "#red-ui-header-button-sidemenu"
      - Click text "Export"
      - Download button "Download" as flows
      - See "/[[unique]]" in file flows
  - criterion: The palette can be filtered
    steps:
      - See "inject" in css "#red-ui-palette"
      - Fill "filter nodes" with "debug"
      - Don't see "inject" in css "#red-ui-palette"
      - See "debug" in css "#red-ui-palette"
