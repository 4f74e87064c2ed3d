# A service and an identity for each agent. An identity may call the gateway, and nothing else.

resource "google_service_account" "agent" {
  for_each   = local.agents
  account_id = "${var.name}-${each.key}"
}

resource "google_cloud_run_v2_service" "agent" {
  for_each            = local.agents
  name                = "${var.name}-${each.key}"
  location            = var.region
  ingress             = "INGRESS_TRAFFIC_INTERNAL_ONLY"
  deletion_protection = false

  template {
    service_account = google_service_account.agent[each.key].email
    timeout         = "900s"

    vpc_access {
      egress = "ALL_TRAFFIC"
      network_interfaces {
        network    = google_compute_network.agents.id
        subnetwork = google_compute_subnetwork.agents.id
      }
    }

    containers {
      image = var.image
      args  = local.settings.agent.args

      dynamic "env" {
        for_each = local.settings.agent.env
        content {
          name  = env.key
          value = env.value
        }
      }
    }
  }
}

# So no agent can start another: Refund runs only when the gateway's routing says so.
resource "google_cloud_run_v2_service_iam_member" "gateway_starts_agent" {
  for_each = local.agents
  name     = google_cloud_run_v2_service.agent[each.key].name
  location = var.region
  role     = "roles/run.invoker"
  member   = google_service_account.gateway.member
}

resource "google_cloud_run_v2_service_iam_member" "agent_calls_gateway" {
  for_each = local.agents
  name     = google_cloud_run_v2_service.gateway.name
  location = var.region
  role     = "roles/run.invoker"
  member   = google_service_account.agent[each.key].member
}
