# From the repository's root: docker build -f docker/Dockerfile -t truearc .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts/packages.sh scripts/
RUN scripts/packages.sh product
COPY . .
# For npm, on a network that has a certificate authority of its own.
ARG NODE_EXTRA_CA_CERTS
# Laid out as a checkout is, so that a compiler cache mounted from one serves here too.
ENV CCACHE_BASEDIR=/src LANG=C.UTF-8
RUN cmake --preset product -B build \
 && cmake --build build --parallel "$(nproc)" \
 && docker/gather.sh /image build/bin/truearc build/bin/truearc-bots \
 && install -D -m 644 -t /image/usr/share/truearc examples/range.toml LICENSE \
 && install -d /state/truearc

# Only the programs and the libraries that they load: no shell and no package manager.
FROM scratch
COPY --from=build /image /
# A new volume that is mounted here takes this owner, so that the image can write a key to it.
COPY --from=build --chown=65532:65532 /state /var/lib
ENV PATH=/usr/bin
USER 65532:65532
EXPOSE 7777/udp 7780/tcp
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["/usr/bin/truearc", "health"]
ENTRYPOINT ["/usr/bin/truearc"]
CMD ["serve", "--bind", "0.0.0.0:7777", "--http", "0.0.0.0:7780", \
     "--public-address", "127.0.0.1:7777", \
     "--key-file", "/run/secrets/key", "--secret-file", "/run/secrets/secret"]
