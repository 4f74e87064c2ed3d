variable "project" {
  description = "A project that holds nothing else."
  type        = string
}

variable "region" {
  description = "One that has both Cloud Run and Model Armor."
  type        = string
  default     = "us-central1"
}

variable "image" {
  description = "The image built from ../Dockerfile. Every service runs it."
  type        = string
}

variable "secret" {
  description = "The id of a Secret Manager secret. The customer sends its value with each message."
  type        = string
}

variable "customers" {
  description = "IAM members that may post messages, such as a front end's service account."
  type        = set(string)
  default     = []
}

variable "name" {
  description = "Starts the name of every resource."
  type        = string
  default     = "desk"
}

variable "scenario" {
  description = "The bundled refund scenario that stocks the shop."
  type        = string
  default     = "story"
}

variable "model" {
  description = "As --model. Only the gateway calls it."
  type        = string
  default     = "gemini"
}

variable "access_policy" {
  description = "The number of an organization's access policy. Set it to add the perimeter."
  type        = string
  default     = null
}

variable "access_levels" {
  description = "Who may cross the perimeter. Include whoever runs OpenTofu, or they are locked out."
  type        = list(string)
  default     = []
}
