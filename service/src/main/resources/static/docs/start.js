// No validator: it is a service on the internet, and management networks are closed.
SwaggerUIBundle({url: "/openapi.json", dom_id: "#api", deepLinking: true, validatorUrl: null});
