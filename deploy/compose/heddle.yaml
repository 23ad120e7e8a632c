# The settings of Heddle under Compose. deploy/heddle.yaml lists the others that may go here.
heddle:
  # Inside the container. Compose publishes the ports on the host's loopback only.
  bind: 0.0.0.0
  database-url: jdbc:postgresql://postgres/${DATABASE}?user=heddle&password=${DATABASE_PASSWORD}
  security:
    tokens:
      operator: {secret: "${OPERATOR_TOKEN}", role: operator}
      prometheus: {secret: "${VIEWER_TOKEN}"}
