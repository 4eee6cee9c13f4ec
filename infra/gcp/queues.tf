resource "google_cloud_tasks_queue" "function" {
  for_each = { for name, function in local.functions : name => function if function.queue }
  name     = "proof-${each.key}"
  location = var.region

  rate_limits {
    max_concurrent_dispatches = 20
  }
  # A function gives a task up at its twelfth try. The tries after that are for recording it.
  retry_config {
    max_attempts  = 15
    min_backoff   = "2s"
    max_backoff   = "1024s"
    max_doublings = 9
  }
  depends_on = [google_project_service.apis]
}

resource "google_cloud_tasks_queue_iam_member" "asker" {
  for_each = merge([
    for name, function in local.functions : { for queue in function.asks : "${name} asks ${queue}" => { asker = name, queue = queue } }
  ]...)
  name     = google_cloud_tasks_queue.function[each.value.queue].name
  location = var.region
  role     = "roles/cloudtasks.enqueuer"
  member   = local.members[each.value.asker]
}

# To have a task delivered in its own name, a function must be allowed to act as itself.
resource "google_service_account_iam_member" "itself" {
  for_each           = { for name, function in local.functions : name => function if length(function.asks) > 0 }
  service_account_id = google_service_account.each[each.key].name
  role               = "roles/iam.serviceAccountUser"
  member             = local.members[each.key]
}
