# A database of its own, so that no grant of ours reaches the app's.
resource "google_firestore_database" "state" {
  name                              = "proof"
  location_id                       = var.region
  type                              = "FIRESTORE_NATIVE"
  point_in_time_recovery_enablement = "POINT_IN_TIME_RECOVERY_ENABLED"
  delete_protection_state           = var.keep_data ? "DELETE_PROTECTION_ENABLED" : "DELETE_PROTECTION_DISABLED"
  deletion_policy                   = var.keep_data ? "ABANDON" : "DELETE"
  depends_on                        = [google_project_service.apis]
}

locals {
  indexes = jsondecode(file("${path.module}/indexes.json"))
}

resource "google_firestore_field" "listed" {
  for_each   = toset(local.indexes.collections)
  database   = google_firestore_database.state.name
  collection = each.key
  field      = local.indexes.field
  index_config {
    dynamic "indexes" {
      for_each = local.indexes.orders
      content {
        order = indexes.value
      }
    }
  }
}

resource "google_project_iam_member" "store" {
  for_each = local.users_of.store
  project  = var.project
  role     = local.functions[each.key].read_only ? "roles/datastore.viewer" : "roles/datastore.user"
  member   = local.members[each.key]
  condition {
    title      = "The proof database only"
    expression = "resource.name == \"projects/${var.project}/databases/${google_firestore_database.state.name}\""
  }
}

resource "google_storage_bucket" "blobs" {
  name                        = "${var.project}-proof"
  location                    = var.region
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"
  force_destroy               = !var.keep_data
  depends_on                  = [google_project_service.apis]
}

# No function may overwrite or delete a frame or a roll.
resource "google_storage_bucket_iam_member" "blobs" {
  for_each = merge(
    { for name in local.users_of.blobs : "${name} reads" => { function = name, role = "roles/storage.objectViewer" } },
    {
      for name in local.users_of.blobs : "${name} adds" => { function = name, role = "roles/storage.objectCreator" }
      if !local.functions[name].read_only && name != "clerk"
    },
  )
  bucket = google_storage_bucket.blobs.name
  role   = each.value.role
  member = local.members[each.value.function]
}
