# People create the secrets, so that no value is ever in the state. PROOF_GITLAB_TOKEN is proof-gitlab-token.
data "google_secret_manager_secrets" "ours" {
  filter = "name:proof-"
}

locals {
  stored = {
    for secret in data.google_secret_manager_secrets.ours.secrets :
    upper(replace(secret.secret_id, "-", "_")) => secret.secret_id
  }
  missing_secrets = [
    for variable in var.needed_variables : lower(replace(variable, "_", "-")) if !contains(keys(local.stored), variable)
  ]

  readers = merge(
    { for variable in keys(local.stored) : variable => ["runner"] if startswith(variable, "PROOF_SECRET_") },
    {
      PROOF_GITLAB_TOKEN   = tolist(local.users_of.forge)
      PROOF_WEBHOOK_SECRET = ["webhook"]
      PROOF_OAUTH_SECRET   = ["board"]
      PROOF_MODEL_KEY      = tolist(local.users_of.adviser)
    },
    { (var.pager_variable) = ["clerk"] },
  )
  secret_grants = merge([
    for variable, secret in local.stored : {
      for name in lookup(local.readers, variable, []) :
      "${name} reads ${variable}" => { function = name, variable = variable, secret = secret }
    }
  ]...)
}

resource "google_secret_manager_secret_iam_member" "reader" {
  for_each  = local.secret_grants
  secret_id = each.value.secret
  role      = "roles/secretmanager.secretAccessor"
  member    = local.members[each.value.function]
}

# It holds no secret. This is how Cloud Run mounts a file.
resource "google_secret_manager_secret" "config" {
  secret_id = "proof-config"
  replication {
    auto {}
  }
}

resource "google_secret_manager_secret_version" "config" {
  secret      = google_secret_manager_secret.config.id
  secret_data = var.config
  # The revisions that are running still have the old one mounted.
  lifecycle {
    create_before_destroy = true
  }
}

resource "google_secret_manager_secret_iam_member" "config" {
  for_each  = local.users_of.config
  secret_id = google_secret_manager_secret.config.secret_id
  role      = "roles/secretmanager.secretAccessor"
  member    = local.members[each.key]
}
