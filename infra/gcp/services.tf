locals {
  scheduled = ["webhook", "replay"]

  # A task is delivered as whoever queued it, so these are also who may queue one.
  callers = {
    for name in keys(local.functions) : name => concat(
      [for other, function in local.functions : other if contains(concat(function.asks, function.uses), name)],
      contains(local.scheduled, name) ? ["clock"] : [],
    )
  }

  settings = {
    for name, function in local.functions : name => merge(
      {
        FUNCTION_TARGET      = name
        FUNCTION_SOURCE      = "dist/functions/${name}/index.js"
        GOOGLE_CLOUD_PROJECT = var.project
        PROOF_REGION         = var.region
        PROOF_CONFIG         = "/config/proof.yml"
        PROOF_DATABASE       = google_firestore_database.state.name
        PROOF_BUCKET         = google_storage_bucket.blobs.name
        PROOF_TASKS_ACCOUNT  = local.emails[name]
        PROOF_CALLERS        = join(",", [for caller in local.callers[name] : local.emails[caller]])
        PROOF_BEHIND_IAM     = tostring(!function.public)
      },
      { for other, url in local.urls : "PROOF_${upper(other)}_URL" => url },
      # The map of the largest repository that Compass accepts needs more than Node's usual share of the memory.
      name == "compass" ? { NODE_OPTIONS = "--max-old-space-size=3072" } : {},
    )
  }
}

resource "google_cloud_run_v2_service" "function" {
  for_each            = local.functions
  name                = "proof-${each.key}"
  location            = var.region
  deletion_protection = false

  invoker_iam_disabled = each.value.public
  # Cloud Tasks and Scheduler count as internal. A call from another service doesn't, so the runner has IAM alone.
  ingress = each.value.queue ? "INGRESS_TRAFFIC_INTERNAL_ONLY" : "INGRESS_TRAFFIC_ALL"

  template {
    service_account                  = local.emails[each.key]
    timeout                          = each.value.public ? "60s" : "1800s"
    max_instance_request_concurrency = each.value.concurrency
    execution_environment            = each.key == "runner" ? "EXECUTION_ENVIRONMENT_GEN2" : null

    scaling {
      min_instance_count = 0
      max_instance_count = each.key == "runner" ? 24 : 5
    }

    containers {
      image = var.image
      resources {
        limits            = { cpu = "1", memory = each.value.memory }
        cpu_idle          = true
        startup_cpu_boost = true
      }

      dynamic "env" {
        for_each = local.settings[each.key]
        content {
          name  = env.key
          value = env.value
        }
      }
      dynamic "env" {
        for_each = { for grant in values(local.secret_grants) : grant.variable => grant.secret if grant.function == each.key }
        content {
          name = env.key
          value_source {
            secret_key_ref {
              secret  = env.value
              version = "latest"
            }
          }
        }
      }
      dynamic "volume_mounts" {
        for_each = setintersection(each.value.uses, ["config"])
        content {
          name       = "config"
          mount_path = "/config"
        }
      }
    }

    dynamic "volumes" {
      for_each = setintersection(each.value.uses, ["config"])
      content {
        name = "config"
        secret {
          secret = google_secret_manager_secret.config.secret_id
          items {
            path    = "proof.yml"
            version = google_secret_manager_secret_version.config.version
          }
        }
      }
    }
  }

  lifecycle {
    precondition {
      condition     = length(local.missing_secrets) == 0
      error_message = "Create these in Secret Manager first: ${join(", ", local.missing_secrets)}"
    }
  }
  depends_on = [google_secret_manager_secret_iam_member.reader, google_secret_manager_secret_iam_member.config]
}

resource "google_cloud_run_v2_service_iam_member" "caller" {
  for_each = merge([
    for name, callers in local.callers : { for caller in callers : "${caller} calls ${name}" => { caller = caller, callee = name } }
  ]...)
  name     = google_cloud_run_v2_service.function[each.value.callee].name
  location = var.region
  role     = "roles/run.invoker"
  member   = local.members[each.value.caller]
}

resource "google_project_iam_member" "vertex" {
  for_each = var.uses_vertex ? local.users_of.adviser : toset([])
  project  = var.project
  role     = "roles/aiplatform.user"
  member   = local.members[each.key]
}
