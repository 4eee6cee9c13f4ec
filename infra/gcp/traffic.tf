# Replay may move the traffic of the services that proof.yml names. Nothing else may move any.

locals {
  steered = {
    for path in var.rollback_services :
    path => regex("^projects/(?P<project>[^/]+)/locations/(?P<location>[^/]+)/services/(?P<name>[^/]+)$", path)
  }
  steering = local.members[one(local.users_of.traffic)]

  runs_as = toset([for service in data.google_cloud_run_v2_service.steered : service.template[0].service_account])
  images_in = {
    for parts in distinct(flatten([
      for service in data.google_cloud_run_v2_service.steered : [
        for container in service.template[0].containers :
        regexall("^(?P<location>[^/]+)-docker\\.pkg\\.dev/(?P<project>[^/]+)/(?P<repository>[^/]+)/", container.image)
      ]
    ])) : join("/", values(parts)) => parts
  }
}

data "google_cloud_run_v2_service" "steered" {
  for_each = local.steered
  project  = each.value.project
  location = each.value.location
  name     = each.value.name
}

resource "google_cloud_run_v2_service_iam_member" "traffic" {
  for_each = local.steered
  project  = each.value.project
  location = each.value.location
  name     = each.value.name
  role     = "roles/run.developer"
  member   = local.steering
}

# Cloud Run asks for these two with any change to a service, one of traffic too.

resource "google_service_account_iam_member" "runs_as" {
  for_each           = local.runs_as
  service_account_id = "projects/-/serviceAccounts/${each.key}"
  role               = "roles/iam.serviceAccountUser"
  member             = local.steering
}

resource "google_artifact_registry_repository_iam_member" "image" {
  for_each   = local.images_in
  project    = each.value.project
  location   = each.value.location
  repository = each.value.repository
  role       = "roles/artifactregistry.reader"
  member     = local.steering
}
