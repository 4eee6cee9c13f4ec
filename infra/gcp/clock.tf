locals {
  clock_jobs = merge(
    { sweep = { function = "webhook", path = "/sweep", schedule = "*/5 * * * *", zone = "UTC" } },
    # A night starts once. The second call is for the day on which the clocks skip 01:30.
    {
      for zone in var.time_zones : "night-${replace(lower(zone), "/[^a-z0-9]/", "-")}" =>
      { function = "replay", path = "/night", schedule = "30 1,2 * * *", zone = zone }
    },
  )
}

resource "google_cloud_scheduler_job" "clock" {
  for_each  = local.clock_jobs
  name      = "proof-${each.key}"
  region    = var.region
  schedule  = each.value.schedule
  time_zone = each.value.zone

  retry_config {
    retry_count = 3
  }
  http_target {
    http_method = "POST"
    uri         = "${local.urls[each.value.function]}${each.value.path}"
    headers     = { "Content-Type" = "application/json" }
    body        = base64encode("{}")
    oidc_token {
      service_account_email = local.emails.clock
      audience              = local.urls[each.value.function]
    }
  }
  depends_on = [google_cloud_run_v2_service_iam_member.caller]
}
