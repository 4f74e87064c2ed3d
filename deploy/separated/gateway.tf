# The gateway holds the shop, the routing and the signing key, and alone may call a model.

resource "google_service_account" "gateway" {
  account_id = "${var.name}-gateway"
}

resource "google_project_iam_member" "gateway" {
  for_each = toset(["roles/aiplatform.user", "roles/modelarmor.user"])
  project  = var.project
  role     = each.key
  member   = google_service_account.gateway.member
}

resource "google_secret_manager_secret_iam_member" "gateway" {
  secret_id = var.secret
  role      = "roles/secretmanager.secretAccessor"
  member    = google_service_account.gateway.member
}

resource "google_cloud_run_v2_service" "gateway" {
  name                = "${var.name}-gateway"
  location            = var.region
  ingress             = "INGRESS_TRAFFIC_INTERNAL_ONLY"
  deletion_protection = false
  depends_on          = [google_secret_manager_secret_iam_member.gateway]

  template {
    service_account = google_service_account.gateway.email
    timeout         = "3600s"

    # The shop and the key are in memory, so there is exactly one instance.
    scaling {
      min_instance_count = 1
      max_instance_count = 1
    }

    vpc_access {
      egress = "ALL_TRAFFIC"
      network_interfaces {
        network    = google_compute_network.gateway.id
        subnetwork = google_compute_subnetwork.gateway.id
      }
    }

    containers {
      image = var.image
      args  = local.settings.gateway.args

      resources {
        limits = { cpu = "1", memory = "1Gi" }
      }

      dynamic "env" {
        for_each = local.settings.gateway.env
        content {
          name  = env.key
          value = env.value
        }
      }

      env {
        name = local.settings.gateway.secret
        value_source {
          secret_key_ref {
            secret  = var.secret
            version = "latest"
          }
        }
      }
    }
  }
}

resource "google_cloud_run_v2_service_iam_member" "customer" {
  for_each = var.customers
  name     = google_cloud_run_v2_service.gateway.name
  location = var.region
  role     = "roles/run.invoker"
  member   = each.key
}
