FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
# Installing from outside keeps pip out of the environment that is shipped.
RUN python -m venv --without-pip /opt/cellrace \
    && pip --python /opt/cellrace/bin/python install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
COPY --from=build /opt/cellrace /opt/cellrace
# numba keeps the compiled solver in this user's home.
RUN useradd --create-home --uid 10001 cellrace
USER 10001
WORKDIR /home/cellrace
ENV PATH=/opt/cellrace/bin:$PATH CELLRACE_HOST=0.0.0.0
EXPOSE 8000
ENTRYPOINT ["cellrace"]
CMD ["--help"]
