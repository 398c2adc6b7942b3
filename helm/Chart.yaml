apiVersion: v2
name: wirescreen
description: Real-time payment screening on Kafka
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
