# A pipeline for a Node app on Cloud Run, in the shape that Proof of Done works best with.
# Copy it, include it, and set the five empty variables. No Google key is stored anywhere.
variables:
  GCP_PROJECT: ""
  GCP_REGION: ""
  SERVICE: ""
  # The build prints this as workload_identity_provider.
  WORKLOAD_IDENTITY_PROVIDER: ""
  # The service account that may build and deploy the app.
  DEPLOYER: ""
  IMAGE: $GCP_REGION-docker.pkg.dev/$GCP_PROJECT/$SERVICE/$SERVICE:$CI_COMMIT_SHA

stages: [test, scan, package, release, deploy]

# Branch pipelines only: a release makes a tag, which must not start another.
workflow:
  rules:
    - if: $CI_COMMIT_BRANCH

.on-default-branch:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

.google:
  image: gcr.io/google.com/cloudsdktool/google-cloud-cli:slim
  id_tokens:
    GOOGLE_ID_TOKEN: { aud: google-cloud }
  before_script:
    # Outside the checkout, which is uploaded as the build's source.
    - identity=$(mktemp -d)
    - printf %s "$GOOGLE_ID_TOKEN" > "$identity/token"
    - >-
      gcloud iam workload-identity-pools create-cred-config "$WORKLOAD_IDENTITY_PROVIDER"
      --service-account "$DEPLOYER" --credential-source-file "$identity/token" --output-file "$identity/config.json"
    - gcloud auth login --cred-file "$identity/config.json"

test:
  stage: test
  image: node:26
  script:
    - npm ci
    - npm test

# The guard reads the report from `paths`. It may not fail quietly, or green would not mean scanned.
sast:
  stage: scan
  image: registry.gitlab.com/security-products/semgrep:6
  script: /analyzer run
  artifacts:
    access: developer
    paths: [gl-sast-report.json]
    reports: { sast: gl-sast-report.json }

package:
  stage: package
  extends: [.google, .on-default-branch]
  script: gcloud builds submit --project "$GCP_PROJECT" --tag "$IMAGE" --suppress-logs

release:
  stage: release
  extends: .on-default-branch
  image: registry.gitlab.com/gitlab-org/cli:latest
  script: echo "Releasing $IMAGE"
  release:
    tag_name: build-$CI_PIPELINE_IID
    ref: $CI_COMMIT_SHA
    description: $IMAGE

# The label finds this revision again, and the app answers /version with COMMIT.
# Traffic is not touched, so that a rollback's pin holds until the fix has been tried.
deploy:
  stage: deploy
  extends: [.google, .on-default-branch]
  environment: production
  resource_group: production
  script: >-
    gcloud run deploy "$SERVICE" --project "$GCP_PROJECT" --region "$GCP_REGION" --image "$IMAGE"
    --update-labels "commit=$CI_COMMIT_SHA" --update-env-vars "COMMIT=$CI_COMMIT_SHA"
