# Optional, since an access policy needs an organization.

resource "google_access_context_manager_service_perimeter" "desk" {
  count  = var.access_policy == null ? 0 : 1
  parent = "accessPolicies/${var.access_policy}"
  name   = "accessPolicies/${var.access_policy}/servicePerimeters/${replace(var.name, "-", "_")}"
  title  = var.name

  status {
    resources     = ["projects/${data.google_project.this.number}"]
    access_levels = var.access_levels
    restricted_services = [
      "aiplatform.googleapis.com",
      "artifactregistry.googleapis.com",
      "modelarmor.googleapis.com",
      "run.googleapis.com",
      "secretmanager.googleapis.com",
      "storage.googleapis.com",
    ]
  }
}
