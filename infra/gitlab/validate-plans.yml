# Fails if a plan under PROOF_PLANS is invalid. Set PROOF_VALIDATE_URL to the validate function's address.
validate-plans:
  stage: test
  image: curlimages/curl:latest
  variables:
    PROOF_PLANS: plans
  rules:
    - if: $PROOF_VALIDATE_URL
  script: |
    find "$PROOF_PLANS" -type f \( -name '*.json' -o -name '*.yml' -o -name '*.yaml' -o -name '*.md' \) ! -iname readme.md | {
      status=0
      while IFS= read -r file; do
        curl --silent --show-error --fail-with-body --header 'Content-Type: text/plain' \
          --url-query "file=$file" --data-binary "@$file" "$PROOF_VALIDATE_URL" || status=1
        echo
      done
      exit $status
    }
