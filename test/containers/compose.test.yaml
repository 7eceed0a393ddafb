# Goes on top of the project's compose.yaml. It names the images, takes a free port, and adds the demo shop.
services:
  server:
    image: ${IMAGE}
    ports: !override ["127.0.0.1::8420"]
  worker:
    image: ${IMAGE}
  shop:
    image: ${IMAGE}
    command: [demo, --serve, --listen=0.0.0.0:80]
    sysctls: {net.ipv4.ip_unprivileged_port_start: 0}
    healthcheck: {disable: true}
    ports: ["127.0.0.1::80"]
    networks:
      default:
        aliases: [shop.feedwright.test]
