# Gives the containers IPv6, so that each IPv6 player keeps their own address; see docs/hosts/installing.md.
networks:
  default:
    enable_ipv6: true

services:
  gateway:
    environment:
      CELLRACE_HOST: "::"
      CELLRACE_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,fd00::/8

  caddy:
    ports:
      - "[::]:${CELLRACE_HTTP_PORT:-80}:80"
      - "[::]:${CELLRACE_HTTPS_PORT:-443}:443"
