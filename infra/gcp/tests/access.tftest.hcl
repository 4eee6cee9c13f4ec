mock_provider "google" {
  mock_data "google_project" {
    defaults = { number = "123" }
  }
  mock_resource "google_service_account" {
    defaults = { name = "projects/acme/serviceAccounts/mocked@acme.iam.gserviceaccount.com" }
  }
  mock_data "google_secret_manager_secrets" {
    defaults = {
      secrets = [
        for id in ["proof-gitlab-token", "proof-webhook-secret", "proof-oauth-secret", "proof-secret-member", "proof-secret-pager", "proof-config", "not-proof-ours"] :
        {
          secret_id           = id, name = "", project = "", annotations = {}, labels = {}, effective_annotations = {}, effective_labels = {},
          terraform_labels    = {}, version_aliases = {}, tags = {}, create_time = "", expire_time = "", ttl = "", version_destroy_ttl = "",
          deletion_protection = false, deletion_policy = "", replication = [], rotation = [], topics = [],
        }
      ]
    }
  }
}

override_data {
  target = data.google_cloud_run_v2_service.steered
  values = {
    template = [{
      service_account = "rooms-app@acme.iam.gserviceaccount.com"
      containers = [{
        image          = "asia-south1-docker.pkg.dev/acme/apps/app:1", name = "", args = [], command = [], base_image_uri = "", build_info = [], depends_on = [], env = [],
        liveness_probe = [], readiness_probe = [], startup_probe = [], ports = [], resources = [], volume_mounts = [], working_dir = "",
      }]
      annotations                      = {}, labels = {}, encryption_key = "", execution_environment = "", gpu_zonal_redundancy_disabled = false, health_check_disabled = false,
      max_instance_request_concurrency = 1, node_selector = [], revision = "", scaling = [], session_affinity = false, timeout = "", volumes = [], vpc_access = [],
    }]
  }
}

variables {
  project           = "acme"
  region            = "asia-south1"
  image             = "image"
  config            = "projects: []"
  gitlab_url        = "https://gitlab.example"
  gitlab_project_id = "42"
  deployer          = "deploy@acme.iam.gserviceaccount.com"
  time_zones        = ["Asia/Kolkata"]
  rollback_services = ["projects/acme/locations/asia-south1/services/app"]
  pager_variable    = "PROOF_SECRET_PAGER"
  needed_variables  = ["PROOF_GITLAB_TOKEN"]
  uses_vertex       = true
}

run "three_functions_are_public" {
  command = plan
  assert {
    condition     = toset([for name, service in google_cloud_run_v2_service.function : name if service.invoker_iam_disabled]) == toset(["webhook", "validate", "board"])
    error_message = "Only webhook, validate and board may be called without IAM."
  }
  assert {
    condition     = alltrue([for name in keys(google_cloud_tasks_queue.function) : google_cloud_run_v2_service.function[name].ingress == "INGRESS_TRAFFIC_INTERNAL_ONLY"])
    error_message = "A function that takes tasks must take nothing from outside."
  }
  assert {
    condition     = alltrue([for grant in google_cloud_run_v2_service_iam_member.caller : startswith(grant.member, "serviceAccount:")])
    error_message = "Only our own accounts may be callers."
  }
  assert {
    condition     = toset(local.callers.runner) == toset(["examiner", "replay"]) && toset(local.callers.fixer) == toset(["clerk", "fixer"])
    error_message = "The runner and the fixer have a caller too many."
  }
  assert {
    condition     = alltrue([for name, service in google_cloud_run_v2_service.function : one([for env in service.template[0].containers[0].env : env.value if env.name == "PROOF_BEHIND_IAM"]) == tostring(!service.invoker_iam_disabled)])
    error_message = "A public function must check signatures itself."
  }
}

run "each_function_is_itself_and_scales_to_zero" {
  command = plan
  assert {
    condition     = alltrue([for name, service in google_cloud_run_v2_service.function : service.template[0].service_account == google_service_account.each[name].email])
    error_message = "Each function needs its own account."
  }
  assert {
    condition     = alltrue([for service in google_cloud_run_v2_service.function : service.template[0].scaling[0].min_instance_count == 0])
    error_message = "Nothing may run while there is nothing to do."
  }
  assert {
    condition     = google_cloud_run_v2_service.function["runner"].template[0].max_instance_request_concurrency == 1
    error_message = "A runner takes one check at a time."
  }
}

run "only_replay_moves_traffic" {
  command = plan
  assert {
    condition     = [for grant in google_cloud_run_v2_service_iam_member.traffic : [grant.name, grant.member]] == [["app", local.members.replay]]
    error_message = "Only replay may move traffic, and only the named service's."
  }
  assert {
    condition     = keys(google_service_account_iam_member.runs_as) == ["rooms-app@acme.iam.gserviceaccount.com"] && [for grant in google_artifact_registry_repository_iam_member.image : grant.repository] == ["apps"]
    error_message = "Replay needs the app's account and its images, and no other."
  }
  assert {
    condition     = toset([for grant in concat(values(google_project_iam_member.store), values(google_project_iam_member.vertex)) : grant.role]) == toset(["roles/datastore.user", "roles/datastore.viewer", "roles/aiplatform.user"])
    error_message = "No other role may be granted on the whole project."
  }
}

run "with_no_service_named_nobody_does" {
  command = plan
  variables {
    rollback_services = []
  }
  assert {
    condition     = length(google_cloud_run_v2_service_iam_member.traffic) + length(google_service_account_iam_member.runs_as) == 0
    error_message = "Rollback is off, so nothing is granted."
  }
}

run "data_is_private" {
  command = plan
  assert {
    condition     = google_storage_bucket.blobs.public_access_prevention == "enforced" && google_storage_bucket.blobs.uniform_bucket_level_access
    error_message = "The bucket must be private."
  }
  assert {
    condition     = toset([for grant in google_storage_bucket_iam_member.blobs : grant.role]) == toset(["roles/storage.objectViewer", "roles/storage.objectCreator"])
    error_message = "Nobody may overwrite or delete a blob."
  }
  assert {
    condition     = google_project_iam_member.store["board"].role == "roles/datastore.viewer" && !contains(keys(google_storage_bucket_iam_member.blobs), "board adds")
    error_message = "The board only reads."
  }
  assert {
    condition     = alltrue([for grant in google_project_iam_member.store : endswith(grant.condition[0].expression, "/databases/proof\"")])
    error_message = "No grant may reach the app's own database."
  }
  assert {
    condition     = length([for key in concat(keys(google_project_iam_member.store), keys(google_storage_bucket_iam_member.blobs), keys(google_cloud_tasks_queue_iam_member.asker)) : key if can(regex("^(runner|validate)", key))]) == 0
    error_message = "The runner and validate have no store and no queue."
  }
  assert {
    condition     = google_firestore_database.state.point_in_time_recovery_enablement == "POINT_IN_TIME_RECOVERY_ENABLED"
    error_message = "The database must be recoverable."
  }
}

run "each_secret_goes_only_where_it_is_used" {
  command = plan
  assert {
    condition = toset(keys(google_secret_manager_secret_iam_member.reader)) == toset([
      "board reads PROOF_OAUTH_SECRET",
      "clerk reads PROOF_SECRET_PAGER",
      "runner reads PROOF_SECRET_MEMBER",
      "webhook reads PROOF_WEBHOOK_SECRET",
      "webhook reads PROOF_GITLAB_TOKEN",
      "examiner reads PROOF_GITLAB_TOKEN",
      "replay reads PROOF_GITLAB_TOKEN",
      "clerk reads PROOF_GITLAB_TOKEN",
      "fixer reads PROOF_GITLAB_TOKEN",
      "guard reads PROOF_GITLAB_TOKEN",
      "coldstart reads PROOF_GITLAB_TOKEN",
      "compass reads PROOF_GITLAB_TOKEN",
    ])
    error_message = "A secret has a reader too many or too few."
  }
}

run "a_missing_secret_is_named" {
  command = plan
  variables {
    needed_variables = ["PROOF_SECRET_ABSENT"]
  }
  expect_failures = [google_cloud_run_v2_service.function]
}

run "the_clock_and_the_queues" {
  command = plan
  assert {
    condition     = google_cloud_scheduler_job.clock["night-asia-kolkata"].time_zone == "Asia/Kolkata" && startswith(google_cloud_scheduler_job.clock["night-asia-kolkata"].schedule, "30 1")
    error_message = "The night is at 01:30 in the project's zone."
  }
  assert {
    condition     = alltrue([for job in google_cloud_scheduler_job.clock : job.http_target[0].oidc_token[0].service_account_email == local.emails.clock && contains(values(local.urls), job.http_target[0].oidc_token[0].audience)])
    error_message = "Each job calls with a token for the function's own address."
  }
  assert {
    condition     = alltrue([for queue in google_cloud_tasks_queue.function : queue.retry_config[0].max_attempts == 15])
    error_message = "A queue must outlast the twelve tries of a task, and then stop."
  }
}

run "only_protected_branches_of_one_project_federate" {
  command = plan
  assert {
    condition     = alltrue([for part in ["assertion.project_id == '42'", "assertion.ref_protected == 'true'"] : contains(split(" && ", google_iam_workload_identity_pool_provider.gitlab[0].attribute_condition), part)])
    error_message = "The condition must name the project's id and protected refs."
  }
}

run "a_path_is_no_project_id" {
  command = plan
  variables {
    gitlab_project_id = "acme/app"
  }
  expect_failures = [var.gitlab_project_id]
}
