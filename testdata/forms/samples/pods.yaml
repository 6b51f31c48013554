apiVersion: v1
kind: List
items:
- <include pod.yaml>
- <include pod-with-file.yaml>
