output "webhook_url" {
  value = local.urls.webhook
}

output "board_url" {
  value = local.urls.board
}

output "validate_url" {
  value = local.urls.validate
}

output "workload_identity_provider" {
  value = one(google_iam_workload_identity_pool_provider.gitlab[*].name)
}
