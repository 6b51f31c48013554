echo '--oidc-issuer-url=<issuer>' >> /var/snap/microk8s/current/args/kube-apiserver
echo '--oidc-client-id=k8s-login' >> /var/snap/microk8s/current/args/kube-apiserver
echo '--oidc-ca-file=/srv/idp/ca.crt' >> /var/snap/microk8s/current/args/kube-apiserver
echo '--oidc-username-claim=email' >> /var/snap/microk8s/current/args/kube-apiserver
echo '--oidc-username-prefix=sso:' >> /var/snap/microk8s/current/args/kube-apiserver
echo '--oidc-groups-claim=groups' >> /var/snap/microk8s/current/args/kube-apiserver
echo '--oidc-groups-prefix=sso:' >> /var/snap/microk8s/current/args/kube-apiserver
