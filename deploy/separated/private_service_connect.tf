# The gateway, published through an internal load balancer, at one address in the agents' network.

resource "google_compute_subnetwork" "proxies" {
  name          = "${var.name}-proxies"
  network       = google_compute_network.gateway.id
  ip_cidr_range = "10.2.2.0/23"
  purpose       = "REGIONAL_MANAGED_PROXY"
  role          = "ACTIVE"
}

resource "google_compute_subnetwork" "published" {
  name          = "${var.name}-published"
  network       = google_compute_network.gateway.id
  ip_cidr_range = "10.2.1.0/24"
  purpose       = "PRIVATE_SERVICE_CONNECT"
}

resource "google_compute_region_network_endpoint_group" "gateway" {
  name                  = "${var.name}-gateway"
  region                = var.region
  network_endpoint_type = "SERVERLESS"

  cloud_run {
    service = google_cloud_run_v2_service.gateway.name
  }
}

resource "google_compute_region_backend_service" "gateway" {
  name                  = "${var.name}-gateway"
  load_balancing_scheme = "INTERNAL_MANAGED"

  backend {
    group           = google_compute_region_network_endpoint_group.gateway.id
    capacity_scaler = 1
  }
}

resource "google_compute_region_url_map" "gateway" {
  name            = "${var.name}-gateway"
  default_service = google_compute_region_backend_service.gateway.id
}

resource "google_compute_region_target_http_proxy" "gateway" {
  name    = "${var.name}-gateway"
  url_map = google_compute_region_url_map.gateway.id
}

resource "google_compute_forwarding_rule" "gateway" {
  name                  = "${var.name}-gateway"
  load_balancing_scheme = "INTERNAL_MANAGED"
  network               = google_compute_network.gateway.id
  subnetwork            = google_compute_subnetwork.gateway.id
  port_range            = "80"
  target                = google_compute_region_target_http_proxy.gateway.id
  depends_on            = [google_compute_subnetwork.proxies]
}

resource "google_compute_service_attachment" "gateway" {
  name                  = "${var.name}-gateway"
  target_service        = google_compute_forwarding_rule.gateway.id
  nat_subnets           = [google_compute_subnetwork.published.id]
  enable_proxy_protocol = false
  connection_preference = "ACCEPT_MANUAL"

  consumer_accept_lists {
    network_url      = google_compute_network.agents.self_link
    connection_limit = 1
  }
}

resource "google_compute_address" "endpoint" {
  name         = "${var.name}-endpoint"
  address_type = "INTERNAL"
  subnetwork   = google_compute_subnetwork.agents.id
}

resource "google_compute_forwarding_rule" "endpoint" {
  name                  = "${var.name}-endpoint"
  load_balancing_scheme = ""
  network               = google_compute_network.agents.id
  ip_address            = google_compute_address.endpoint.id
  target                = google_compute_service_attachment.gateway.id
}
