<?xml version='1.0' encoding='utf-8' standalone='yes'?>
<collection>
  <source>Invented: no study here took place.</source>
  <date>20260101</date>
  <key>none</key>
  <document>
    <id>990000015</id>
    <passage>
      <infon key="type">title</infon>
      <offset>0</offset>
      <text>Clozapine, agranulocytosis and myocarditis in schizophrenia.</text>
    </passage>
    <passage>
      <infon key="type">abstract</infon>
      <offset>61</offset>
      <text>In a register of 1,150 patients given clozapine for schizophrenia, agranulocytosis occurred in nine and myocarditis in four. Concurrent valproic acid raised both risks. Weight gain was as common as with olanzapine.</text>
    </passage>
  </document>
  <document>
    <id>990000016</id>
    <passage>
      <infon key="type">title</infon>
      <offset>0</offset>
      <text>Isoniazid hepatitis during treatment of latent tuberculosis.</text>
    </passage>
    <passage>
      <infon key="type">abstract</infon>
      <offset>61</offset>
      <text>Hepatitis developed in 12 of 700 people given isoniazid, and in two of 680 given rifampicin. Nausea and jaundice were the usual first signs. Daily alcohol use doubled the risk.</text>
    </passage>
  </document>
  <document>
    <id>990000017</id>
    <passage>
      <infon key="type">title</infon>
      <offset>0</offset>
      <text>Aspirin-sensitive asthma and the response to montelukast.</text>
    </passage>
    <passage>
      <infon key="type">abstract</infon>
      <offset>58</offset>
      <text>Aspirin provoked bronchospasm in 22 patients with asthma and nasal polyps. Montelukast blunted the reaction, and celecoxib was tolerated by all.</text>
    </passage>
  </document>
</collection>
