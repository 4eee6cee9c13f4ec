# Lets the app's pipeline deploy with no key. GitLab.com signs everybody's tokens, so the condition is what keeps others out.

locals {
  federated = var.gitlab_project_id == "" ? 0 : 1
}

resource "google_iam_workload_identity_pool" "gitlab" {
  count                     = local.federated
  workload_identity_pool_id = "proof-gitlab"
  depends_on                = [google_project_service.apis]
}

resource "google_iam_workload_identity_pool_provider" "gitlab" {
  count                              = local.federated
  workload_identity_pool_id          = google_iam_workload_identity_pool.gitlab[0].workload_identity_pool_id
  workload_identity_pool_provider_id = "gitlab"

  attribute_condition = join(" && ", [
    "assertion.project_id == '${var.gitlab_project_id}'",
    "assertion.ref_protected == 'true'",
    "assertion.ref_type == 'branch'",
    "assertion.pipeline_source != 'merge_request_event'",
  ])
  # GitLab's own subject holds the path and the branch, and can be too long.
  attribute_mapping = {
    "google.subject"       = "assertion.project_id + ':' + assertion.job_id"
    "attribute.project_id" = "assertion.project_id"
  }
  oidc {
    issuer_uri        = var.gitlab_url
    allowed_audiences = ["google-cloud"]
  }
}

resource "google_service_account_iam_member" "deployer" {
  count              = var.deployer == "" ? 0 : local.federated
  service_account_id = "projects/-/serviceAccounts/${var.deployer}"
  role               = "roles/iam.workloadIdentityUser"
  member             = "principalSet://iam.googleapis.com/${google_iam_workload_identity_pool.gitlab[0].name}/attribute.project_id/${var.gitlab_project_id}"
}
