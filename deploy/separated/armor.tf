# The gateway has Model Armor screen every message and note.

resource "google_model_armor_template" "screen" {
  template_id = "${var.name}-screen"
  location    = var.region

  filter_config {
    pi_and_jailbreak_filter_settings {
      filter_enforcement = "ENABLED"
      confidence_level   = "MEDIUM_AND_ABOVE"
    }
    malicious_uri_filter_settings {
      filter_enforcement = "ENABLED"
    }
  }

  template_metadata {
    multi_language_detection {
      enable_multi_language_detection = true
    }
  }
}

# Private Google Access doesn't reach a regional endpoint, so it gets an address and a name here.
locals {
  armor_host    = "modelarmor.${var.region}.rep.googleapis.com"
  armor_address = cidrhost(google_compute_subnetwork.gateway.ip_cidr_range, 250)
}

resource "google_network_connectivity_regional_endpoint" "armor" {
  name              = "${var.name}-armor"
  location          = var.region
  target_google_api = local.armor_host
  access_type       = "REGIONAL"
  network           = google_compute_network.gateway.id
  subnetwork        = google_compute_subnetwork.gateway.id
  address           = local.armor_address
}

resource "google_dns_managed_zone" "armor" {
  name       = "${var.name}-armor"
  dns_name   = "${local.armor_host}."
  visibility = "private"

  private_visibility_config {
    networks {
      network_url = google_compute_network.gateway.id
    }
  }
}

resource "google_dns_record_set" "armor" {
  managed_zone = google_dns_managed_zone.armor.name
  name         = google_dns_managed_zone.armor.dns_name
  type         = "A"
  rrdatas      = [local.armor_address]
}
