# Tests, builds the one image, and applies infra/gcp. docs/google-cloud.md says what it needs.
substitutions:
  _REGION: us-central1
  _CONFIG: proof.yml
  _ALERT_EMAIL: ""
  _GITLAB_PROJECT_ID: ""
  _DEPLOYER: ""
  _IMAGE: ${_REGION}-docker.pkg.dev/${PROJECT_ID}/proof/proof:${BUILD_ID}

options:
  dynamicSubstitutions: true
  automapSubstitutions: true
  machineType: E2_HIGHCPU_8
  logging: CLOUD_LOGGING_ONLY
timeout: 2400s

steps:
  - id: test
    name: node:26-bookworm
    script: |
      set -eu
      apt-get update -qq
      apt-get install -y -qq libnss3 libnspr4 libexpat1
      npm ci
      node infra/gcp/variables.ts "$_CONFIG" > /tmp/variables.json
      npm test
      # The long tests that need no tool of their own.
      npm run test:shipping -- one-machine agents survival crashes merges
      mv /tmp/variables.json infra/gcp/proof.auto.tfvars.json

  - id: build
    waitFor: ["-"]
    name: gcr.io/cloud-builders/docker
    script: docker build --file infra/gcp/Dockerfile --tag "$_IMAGE" .

  # OpenTofu needs these two before it can run.
  - id: prepare
    waitFor: ["-"]
    name: gcr.io/cloud-builders/gcloud
    script: |
      set -eu
      gcloud services enable artifactregistry.googleapis.com cloudresourcemanager.googleapis.com run.googleapis.com
      gcloud artifacts repositories describe proof --location "$_REGION" ||
        gcloud artifacts repositories create proof --location "$_REGION" --repository-format docker
      gcloud storage buckets describe "gs://$PROJECT_ID-proof-state" ||
        gcloud storage buckets create "gs://$PROJECT_ID-proof-state" --location "$_REGION" \
          --uniform-bucket-level-access --public-access-prevention

  - id: push
    name: gcr.io/cloud-builders/docker
    script: docker push "$_IMAGE"

  - id: apply
    name: ghcr.io/opentofu/opentofu:1.11
    dir: infra/gcp
    script: |
      set -eu
      tofu init -input=false -backend-config="bucket=$PROJECT_ID-proof-state"
      tofu apply -input=false -auto-approve -parallelism=40 \
        -var "project=$PROJECT_ID" -var "region=$_REGION" -var "image=$_IMAGE" -var "alert_email=$_ALERT_EMAIL" \
        -var "gitlab_project_id=$_GITLAB_PROJECT_ID" -var "deployer=$_DEPLOYER"

  # The first sweep marks the moment of installation.
  - id: begin
    name: gcr.io/cloud-builders/gcloud
    script: gcloud scheduler jobs run proof-sweep --location "$_REGION"
