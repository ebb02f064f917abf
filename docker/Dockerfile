# From the repository's root: docker build -f docker/Dockerfile -t truearc .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts/packages.sh scripts/
RUN scripts/packages.sh product
COPY . .
RUN cmake --preset product \
 && cmake --build --preset product --parallel "$(nproc)" \
 && docker/gather.sh /image build/product/bin/truearc build/product/bin/truearc-bots \
 && install -D -m 644 -t /image/usr/share/truearc examples/range.toml LICENSE

# Only the programs and the libraries that they load: no shell and no package manager.
FROM scratch
COPY --from=build /image /
ENV PATH=/usr/bin
USER 65532:65532
EXPOSE 7777/udp 7780/tcp
ENTRYPOINT ["/usr/bin/truearc"]
CMD ["serve", "--bind", "0.0.0.0:7777", "--http", "0.0.0.0:7780", \
     "--public-address", "127.0.0.1:7777", \
     "--key-file", "/run/secrets/key", "--secret-file", "/run/secrets/secret"]
