variable "project" {
  description = "The Google Cloud project's id."
  type        = string
}

variable "region" {
  description = "Where the functions, the queues and the data are."
  type        = string
}

variable "image" {
  description = "The one image that every function runs."
  type        = string
}

variable "alert_email" {
  description = "Who hears from Cloud Monitoring that a night was missed."
  type        = string
  default     = ""
}

variable "gitlab_project_id" {
  description = "The number of the GitLab project whose protected branches may deploy. Empty for none."
  type        = string
  default     = ""
  validation {
    condition     = can(regex("^[0-9]*$", var.gitlab_project_id))
    error_message = "Give the project's number. A path can be taken over by somebody else."
  }
}

variable "deployer" {
  description = "The address of your own service account that deploys the app. That project's jobs may act as it."
  type        = string
  default     = ""
}

variable "keep_data" {
  description = "While true, the database and the bucket can't be destroyed."
  type        = bool
  default     = true
}

# variables.ts reads the rest out of proof.yml.

variable "config" {
  description = "The text of proof.yml."
  type        = string
}

variable "gitlab_url" {
  type = string
}

variable "time_zones" {
  type = set(string)
}

variable "rollback_services" {
  description = "As projects/P/locations/R/services/NAME."
  type        = set(string)
}

variable "pager_variable" {
  description = "The variable that holds the alert webhook's address. Empty for none."
  type        = string
}

variable "needed_variables" {
  description = "The secrets that the config can't do without."
  type        = set(string)
}

variable "uses_vertex" {
  type = bool
}
