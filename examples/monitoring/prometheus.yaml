# Watches `meerkat serve` on this machine: prometheus --config.file=examples/monitoring/prometheus.yaml
global:
  scrape_interval: 10s

rule_files:
  - ../../charts/meerkat/alerts.yaml

scrape_configs:
  - job_name: meerkat
    static_configs:
      - targets: ["127.0.0.1:8080"]
    # One target for each live match.
    http_sd_configs:
      - url: http://127.0.0.1:8080/metrics/targets
        refresh_interval: 10s
