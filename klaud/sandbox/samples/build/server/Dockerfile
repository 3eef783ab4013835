FROM lmsysorg/sglang:v0.5.17-cu130
COPY plugins/ /opt/plugins/
RUN pip install /opt/plugins
