# graphrank as a service: it keeps the scores in the Neo4j of NEO4J_URI fresh.
FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir /source && rm -r /source && useradd --create-home graphrank

USER graphrank
WORKDIR /results
ENV PYTHONUNBUFFERED=1
ENTRYPOINT ["graphrank"]
CMD ["recompute", "--watch"]
