resource "google_monitoring_notification_channel" "email" {
  count        = var.alert_email == "" ? 0 : 1
  display_name = "Proof of Done"
  type         = "email"
  labels       = { email_address = var.alert_email }
  depends_on   = [google_project_service.apis]
}

# The sweep has the clerk look for a missed night. This tells people with no alert webhook, or a broken one.
resource "google_monitoring_alert_policy" "missed_night" {
  display_name          = "Proof of Done: the nightly roll was missed"
  combiner              = "OR"
  notification_channels = google_monitoring_notification_channel.email[*].name
  conditions {
    display_name = "The clerk says so"
    condition_matched_log {
      filter = "resource.labels.service_name=\"proof-clerk\" jsonPayload.message=\"Alert\" jsonPayload.alert=~\"^night-\""
    }
  }
  alert_strategy {
    notification_rate_limit {
      period = "3600s"
    }
  }
  depends_on = [google_project_service.apis]
}

# With the sweep silent, nobody is looking.
resource "google_monitoring_alert_policy" "silent_sweep" {
  display_name          = "Proof of Done: the sweep has stopped"
  combiner              = "OR"
  notification_channels = google_monitoring_notification_channel.email[*].name
  conditions {
    display_name = "No good answer from the webhook in an hour"
    condition_absent {
      filter   = "metric.type=\"run.googleapis.com/request_count\" resource.type=\"cloud_run_revision\" resource.label.service_name=\"proof-webhook\" metric.label.response_code_class=\"2xx\""
      duration = "3600s"
      aggregations {
        alignment_period     = "600s"
        per_series_aligner   = "ALIGN_SUM"
        cross_series_reducer = "REDUCE_SUM"
      }
    }
  }
  depends_on = [google_project_service.apis]
}
