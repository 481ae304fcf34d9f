"""A real API server judges the manifests. No node joins it, so nothing is ever run."""

import gzip
import os
import shlex
import subprocess
from pathlib import Path

import pytest
import typer.main
import yaml

from glyphsmith.cli.main import app
from glyphsmith.client.messages import MAX_MESSAGE_BYTES
from glyphsmith.cluster import QUIET_ENVIRONMENT
from tests.support.servers import ROOT, free_port, program, running, wait_for

# Their schemas belong to other projects, so the server is told only that these kinds exist.
FOREIGN_KINDS = {
    "Gateway": "gateway.networking.k8s.io",
    "GRPCRoute": "gateway.networking.k8s.io",
    "PodMonitor": "monitoring.coreos.com",
}


@pytest.fixture(scope="module", params=["cpu", "gpu"])
def manifests(request):
    overlay = ROOT / "k8s" / "overlays" / request.param
    rendered = subprocess.check_output([program("kubectl"), "kustomize", overlay])
    return list(yaml.safe_load_all(rendered))


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kubernetes")
    clients, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    port, key = free_port(), folder / "accounts.key"
    subprocess.run([program("openssl"), "genrsa", "-out", key], check=True, capture_output=True)
    (folder / "tokens").write_text("secret,admin,1,system:masters\n")
    (folder / "config").touch()
    etcd = [program("etcd"), f"--data-dir={folder / 'etcd'}", f"--listen-peer-urls={peers}"]
    etcd += [f"--listen-client-urls={clients}", f"--advertise-client-urls={clients}"]
    etcd += [f"--initial-advertise-peer-urls={peers}", f"--initial-cluster=default={peers}"]
    server = [
        program("kube-apiserver"),
        *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", f"--secure-port={port}"),
        *("--endpoint-reconciler-type=none", f"--etcd-servers={clients}", f"--cert-dir={folder}"),
        *(f"--service-account-key-file={key}", f"--service-account-signing-key-file={key}"),
        *("--service-account-issuer=tests", "--service-cluster-ip-range=10.0.0.0/24"),
        f"--token-auth-file={folder / 'tokens'}",
        # The controller that would make each namespace's default account is not running.
        "--disable-admission-plugins=ServiceAccount",
    ]
    client = [program("kubectl"), f"--server=https://127.0.0.1:{port}", "--token=secret"]
    client += [f"--certificate-authority={folder / 'apiserver.crt'}", f"--cache-dir={folder}"]
    client += [f"--kubeconfig={folder / 'config'}"]

    def run(*arguments, documents=""):
        text = documents if isinstance(documents, str) else yaml.safe_dump_all(documents)
        return subprocess.run([*client, *arguments], input=text, capture_output=True, text=True)

    with running(etcd, folder / "etcd.log"), running(server, folder / "server.log"):
        wait_for(lambda: run("get", "--raw=/readyz").returncode == 0, "kube-apiserver")
        yield run


@pytest.fixture(scope="module")
def kuberay(kubectl):
    if not os.environ.get("KUBERAY_CRDS"):
        pytest.skip("KUBERAY_CRDS names no folder with KubeRay's CRDs")
    for path in Path(os.environ["KUBERAY_CRDS"]).glob("*.yaml*"):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        apply(kubectl, data.decode())
    apply(kubectl, [any_fields_definition(*entry) for entry in FOREIGN_KINDS.items()])
    assert kubectl("wait", "--for=condition=Established", "--timeout=5m", "crd", "--all").stdout


def any_fields_definition(kind, group):
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    annotations = {"api-approved.kubernetes.io": "unapproved, for tests"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}", "annotations": annotations},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def apply(kubectl, documents, *options):
    done = kubectl("apply", "--server-side", "--filename=-", *options, documents=documents)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def dry_run(kubectl, manifests, documents):
    apply(kubectl, of_kind(manifests, "Namespace"))
    return apply(kubectl, documents, "--dry-run=server", "--validate=strict")


def of_kind(manifests, *kinds):
    return [manifest for manifest in manifests if manifest["kind"] in kinds]


def ray_clusters(manifests):
    specs = (manifest["spec"] for manifest in of_kind(manifests, "RayService", "RayJob"))
    return [spec.get("rayClusterConfig") or spec["rayClusterSpec"] for spec in specs]


def test_a_strict_dry_run_accepts_every_manifest(kubectl, kuberay, manifests):
    assert len(dry_run(kubectl, manifests, manifests)) == len(manifests)
    (service,) = of_kind(manifests, "RayService")
    with pytest.raises(AssertionError, match="serveConfigV3"):
        dry_run(kubectl, manifests, [service | {"spec": service["spec"] | {"serveConfigV3": ""}}])


def test_every_pod_is_valid_and_meets_the_restricted_standard(kubectl, manifests):
    groups = [store["spec"] for store in of_kind(manifests, "StatefulSet")]
    for cluster in ray_clusters(manifests):
        groups += [cluster["headGroupSpec"], *cluster["workerGroupSpecs"]]
    pods = [
        {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": f"pod-{number}", "namespace": "glyphsmith"},
            "spec": group["template"]["spec"] | {"volumes": [{"name": "data", "emptyDir": {}}]},
        }
        for number, group in enumerate(groups)
    ]
    assert len(dry_run(kubectl, manifests, pods)) == 7


def test_what_the_api_server_cannot_check(manifests):
    (service,), (settings,) = of_kind(manifests, "RayService"), of_kind(manifests, "ConfigMap")
    # The other tests of this package run on a server that was started from this file.
    assert service["spec"]["serveConfigV2"] == (ROOT / "deploy" / "serve.yaml").read_text()
    assert not of_kind(manifests, "Secret")
    for cluster in ray_clusters(manifests):
        assert f"ray[serve]=={cluster['rayVersion']}" in (ROOT / "pyproject.toml").read_text()
        for group in cluster["workerGroupSpecs"]:
            assert group["minReplicas"] <= group["replicas"] <= group["maxReplicas"]
        for group in (cluster["headGroupSpec"], *cluster["workerGroupSpecs"]):
            (container,) = group["template"]["spec"]["containers"]
            assert {"configMapRef": {"name": settings["metadata"]["name"]}} in container["envFrom"]
    for job in of_kind(manifests, "RayJob"):
        assert_is_a_command(job["spec"]["entrypoint"].removeprefix("glyphsmith "))


def test_the_image_and_compose_agree_with_the_code():
    image = (ROOT / "deploy" / "Dockerfile").read_text()
    for name, value in QUIET_ENVIRONMENT.items():
        assert f"{name}={value}" in image
    assert f"RAY_SERVE_GRPC_MAX_MESSAGE_SIZE={MAX_MESSAGE_BYTES}\n" in image
    compose = yaml.safe_load((ROOT / "deploy" / "compose.yaml").read_text())
    assert_is_a_command(compose["services"]["glyphsmith"]["command"])


def assert_is_a_command(line):
    verb, *arguments = shlex.split(line)
    assert typer.main.get_command(app).commands[verb].make_context(verb, arguments).params
