# UNTESTED: this image has never been built. It installs the Debian package, which is tested.
#
#   docker build -f deploy/Dockerfile -t backlot .
#   docker run -p 127.0.0.1:7480:7480 -v backlot:/var/lib/backlot -e BACKLOT_ADMIN_TOKEN backlot

FROM node:20-bookworm AS build
WORKDIR /source
COPY . .
RUN make deb

FROM debian:bookworm-slim
COPY --from=build /source/build/backlot_*.deb /tmp/
# The package makes an administrator's token, which must not stay in an image.
RUN apt-get update && apt-get install -y --no-install-recommends /tmp/backlot_*.deb \
    && rm -rf /tmp/backlot_*.deb /var/lib/apt/lists/* /etc/backlot/environment
USER backlot
VOLUME /var/lib/backlot
EXPOSE 7480
ENTRYPOINT ["backlot"]
CMD ["serve", "--config", "/etc/backlot/backlot.conf", "--listen", "0.0.0.0:7480"]
