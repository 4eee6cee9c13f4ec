terraform {
  required_version = ">= 1.7"
  required_providers {
    google = { source = "hashicorp/google", version = "~> 7.33" }
  }
  backend "gcs" {}
}

provider "google" {
  project = var.project
  region  = var.region
}

data "google_project" "this" {}

locals {
  # What each function uses, and whom it queues work for. A test compares this with the code.
  functions = {
    for name, given in jsondecode(file("${path.module}/functions.json")) :
    name => merge({ public = false, queue = false, read_only = false, memory = "512Mi", concurrency = 20 }, given)
  }
  users_of = {
    for part in ["config", "store", "blobs", "forge", "runner", "traffic", "adviser"] :
    part => toset([for name, function in local.functions : name if contains(function.uses, part)])
  }

  # Cloud Run's addresses are known in advance, so services that call each other make no cycle.
  urls = {
    for name in keys(local.functions) :
    name => "https://proof-${name}-${data.google_project.this.number}.${var.region}.run.app"
  }
  emails  = { for name, account in google_service_account.each : name => account.email }
  members = { for name, account in google_service_account.each : name => "serviceAccount:${account.email}" }
}

resource "google_project_service" "apis" {
  for_each = toset(concat(
    ["run", "firestore", "storage", "cloudtasks", "cloudscheduler", "secretmanager", "iam", "iamcredentials", "sts", "logging", "monitoring"],
    var.uses_vertex ? ["aiplatform"] : [],
  ))
  service            = "${each.key}.googleapis.com"
  disable_on_destroy = false
}

resource "google_service_account" "each" {
  for_each     = toset(concat(keys(local.functions), ["clock"]))
  account_id   = "proof-${each.key}"
  display_name = "Proof of Done: ${each.key}"
  depends_on   = [google_project_service.apis]
}
