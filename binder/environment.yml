# Binder reads binder/environment.yml instead. Tests keep the two the same, and hold them to
# the dependencies in pyproject.toml.
name: cloneviz
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - anywidget>=0.9.18
  - beautifulsoup4>=4.12
  - ipykernel
  - ipywidgets>=8
  - jupyterlab>=4.2
  - lxml>=5.2
  - markdown-it-py>=3
  - matplotlib-base>=3.9
  - nbconvert>=7.16.5
  - nbval
  - numpy>=2.0.1
  - openpyxl>=3.1
  - pandas>=2.2.2
  - scipy>=1.15
  - shapely>=2.1
  - sympy>=1.13
  - tqdm>=4.66
  - voila>=0.5.8
  - pip:
      - math-core>=0.9
