# Two networks that are not joined. The agents' has one way out: an endpoint for the gateway.

resource "google_compute_network" "agents" {
  name                            = "${var.name}-agents"
  auto_create_subnetworks         = false
  delete_default_routes_on_create = true
}

resource "google_compute_subnetwork" "agents" {
  name          = "${var.name}-agents"
  network       = google_compute_network.agents.id
  ip_cidr_range = "10.1.0.0/24"
}

resource "google_compute_firewall" "agents_reach_the_gateway" {
  name               = "${var.name}-agents-reach-the-gateway"
  network            = google_compute_network.agents.id
  direction          = "EGRESS"
  priority           = 100
  destination_ranges = ["${google_compute_address.endpoint.address}/32"]

  allow {
    protocol = "tcp"
    ports    = ["80"]
  }
}

resource "google_compute_firewall" "agents_reach_nothing_else" {
  name               = "${var.name}-agents-reach-nothing-else"
  network            = google_compute_network.agents.id
  direction          = "EGRESS"
  priority           = 200
  destination_ranges = ["0.0.0.0/0"]

  deny {
    protocol = "all"
  }
}

resource "google_compute_network" "gateway" {
  name                    = "${var.name}-gateway"
  auto_create_subnetworks = false
}

# With no NAT, the gateway reaches Google's APIs and the agents, and not the internet.
resource "google_compute_subnetwork" "gateway" {
  name                     = "${var.name}-gateway"
  network                  = google_compute_network.gateway.id
  ip_cidr_range            = "10.2.0.0/24"
  private_ip_google_access = true
}
