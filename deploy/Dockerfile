# From the top of the checkout: docker build -f deploy/Dockerfile -t registry.example/olmconsole:0.1.0 .
FROM python:3.11-slim AS build
COPY pyproject.toml README.md LICENSE /source/
COPY console /source/console
COPY widgets /source/widgets
RUN python -m venv /opt/olmconsole && /opt/olmconsole/bin/pip install --no-cache-dir /source

FROM python:3.11-slim
COPY --from=build /opt/olmconsole /opt/olmconsole
ENV PATH=/opt/olmconsole/bin:$PATH HOME=/nonexistent PYTHONUNBUFFERED=1
USER 65532:65532
EXPOSE 9464
ENTRYPOINT ["olmconsole"]
CMD ["export", "--listen", "0.0.0.0:9464"]
