apiVersion: v2
name: meerkat
description: Six language models play one Freeciv world, each under its own fog of war, and are ranked.
type: application
version: 0.1.0
appVersion: 0.1.0
# ValidatingAdmissionPolicy, which fences the operator in, is stable from 1.30.
kubeVersion: ">=1.30.0-0"
