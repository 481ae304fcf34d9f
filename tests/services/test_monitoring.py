"""A real Prometheus, with the shipped config and rules, scrapes the real service."""

import json
import re
import shutil

import urllib3
import yaml

from tests.services.conftest import COMPOSED, DRAWN, RAY_TOKEN
from tests.support.servers import ROOT, answers, free_port, program, running, wait_for

DEPLOY = ROOT / "deploy"


def test_every_metric_that_the_dashboard_and_alerts_use_exists(
    service, client, store, style, font, tmp_path
):
    prometheus = program("prometheus")
    list(client.generate(style, f"{DRAWN}𓀀"))
    store.write("watched/in/font.ttf", font)
    list(client.watch_job(client.submit_job("watched/in", "watched/out", COMPOSED).id))

    config = yaml.safe_load((DEPLOY / "prometheus" / "prometheus.yaml").read_text())
    (scrape,) = config["scrape_configs"]
    scrape["static_configs"] = [{"targets": [f"127.0.0.1:{service.metrics_port}"]}]
    scrape["authorization"]["credentials_file"] = "token"
    config["global"]["scrape_interval"] = "4s"
    (tmp_path / "token").write_text(RAY_TOKEN)
    (tmp_path / "prometheus.yaml").write_text(yaml.safe_dump(config))
    shutil.copy(DEPLOY / "prometheus" / "alerts.yaml", tmp_path)
    address = f"127.0.0.1:{free_port()}"
    command = [prometheus, f"--config.file={tmp_path / 'prometheus.yaml'}"]
    command += [f"--web.listen-address={address}", f"--storage.tsdb.path={tmp_path / 'data'}"]

    def ask(path, **fields):
        answer = urllib3.request("GET", f"http://{address}/api/v1/{path}", fields=fields).json()
        assert answer["status"] == "success", answer
        return answer["data"]

    with running(command, tmp_path / "prometheus.log"):
        wait_for(lambda: answers(f"http://{address}/-/ready"), "Prometheus")
        alerts = [rule["query"] for group in ask("rules")["groups"] for rule in group["rules"]]
        panels = json.loads((DEPLOY / "grafana" / "dashboard.json").read_text())["panels"]
        charts = [target["expr"] for panel in panels for target in panel["targets"]]
        names = set(re.findall(r"\b(?:ray_\w+|up)\b", " ".join(alerts + charts)))
        assert alerts
        assert len(names) > 10
        for name in sorted(names):
            wait_for(lambda name=name: ask("query", query=name)["result"], name, seconds=120)
        for chart in charts:
            ask("query", query=chart)
        firing = {alert: ask("query", query=alert)["result"] for alert in alerts}
        assert not any(result for alert, result in firing.items() if "absent" in alert)
    assert not answers(f"http://127.0.0.1:{service.metrics_port}/metrics"), "it needs the token"
