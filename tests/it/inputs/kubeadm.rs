//! The manifest that the real kubeadm writes.

use super::scene::{Scene, assert_accepted};
use crate::support::apiserver::{minor_version, program};
use crate::support::process::Folder;
use crate::support::product::{Run, tokenwhy};

const INIT: &str = "apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
localAPIEndpoint: {advertiseAddress: 192.0.2.10}
nodeRegistration: {name: cp1}
---
";

#[test]
#[ignore = "needs kubeadm"]
fn the_manifest_gives_the_same_user_as_the_settings_it_came_from() {
    let (scene, written) = (Scene::new(), Folder::new());
    let version = format!("1.{}", minor_version());
    let settings =
        INIT.to_owned() + &scene.sample("cluster-configuration.yaml").replace("1.31.4", &format!("{version}.0"));
    let shown = Run::new(program("kubeadm"))
        .args(&["init", "phase", "control-plane", "apiserver", "--dry-run", "--config", "kubeadm.yaml"])
        .env("KUBEADM_INIT_DRYRUN_DIR", written.path().to_str().unwrap())
        .file("kubeadm.yaml", &settings)
        .output()
        .success();
    let manifest = written.path().join("kube-apiserver.yaml");
    assert!(manifest.exists(), "{shown}");

    for file in [manifest.display().to_string(), written.write("kubeadm.yaml", settings)] {
        let report = scene.report(|| {
            let run = tokenwhy(&["explain", "-c", &file, "--root", "node", "--token", &scene.token]);
            run.file("node/srv/idp/ca.crt", scene.sample("ca.crt"))
        });
        assert_accepted(&report);
        assert!(report["steps"][0].to_string().contains(&format!("Kubernetes {version}")), "{report:#}");
    }
}
