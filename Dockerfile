FROM node:22-slim AS pages
WORKDIR /source
COPY clients/web .
RUN npm ci --omit=dev && npm run build

FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
# With the bundle and without its sources, the build needs no Node.
COPY --from=pages /source/cellrace_web/static clients/web/cellrace_web/static
RUN rm -r clients/web/src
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
