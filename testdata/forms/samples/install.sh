#!/bin/sh
export K3S_TOKEN=not-for-printing
cat <<'EOF' > /etc/rancher/auth.yaml
<include auth.yaml>
EOF
sudo tee /etc/rancher/k3s/config.yaml << END
kube-apiserver-arg:
  - authentication-config=/etc/rancher/auth.yaml
  - anonymous-auth=false
END
systemctl restart k3s
