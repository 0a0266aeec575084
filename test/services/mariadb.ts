import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createConnection } from 'mysql2/promise';
import {
  type DatabaseServer,
  databaseServer,
  dockerAnswers,
  type Image,
  password,
  type Rows,
  type ServerTls,
  startContainer,
  tlsFiles,
} from './database.js';
import { condaPrograms, run as execute, findProgram, installFromConda } from './install.js';
import { freePort, launch, type Service, serviceFolder } from './service.js';

const user = 'root';

interface Flavour {
  readonly name: string;
  readonly image: Image;
  findServer(): string | undefined;
  install(): Promise<void>;
  initialize(server: string, flags: string[]): Promise<unknown>;
}

const image = (name: string): Image => ({
  name,
  port: 3306,
  environment: { MYSQL_ROOT_PASSWORD: password },
  readyMessage: /(mysqld|mariadbd): ready for connections/,
});

const mariadbFlavour: Flavour = {
  name: 'mariadb',
  image: image('mariadb:11.4'),
  findServer: () => findProgram('mariadbd', ['/usr/sbin']),
  async install() {
    throw new Error('Install MariaDB (Debian: mariadb-server-core and mariadb-client-core), or start Docker.');
  },
  initialize: (_server, flags) => execute('mariadb-install-db', [...flags, '--skip-test-db', '--skip-name-resolve']),
};

// MariaDB also installs a `mysqld`, so PATH is not searched.
const condaMysql = (): string => join(condaPrograms('mysql-server'), 'mysqld');

const mysqlFlavour: Flavour = {
  name: 'mysql',
  image: image('mysql:8.4'),
  findServer: () => [condaMysql()].find(existsSync),
  install: () => installFromConda('mysql-server'),
  initialize: (server, flags) => execute(server, [...flags, '--initialize-insecure']),
};

async function startLocal(flavour: Flavour, port: number, ready: () => Promise<unknown>, tls?: ServerTls) {
  const server = flavour.findServer() as string;
  const folder = serviceFolder(flavour.name);
  const account = `'${user}'@'%'`;
  const setUp = `CREATE USER ${account} IDENTIFIED BY '${password}';\nGRANT ALL ON *.* TO ${account} WITH GRANT OPTION;
DROP USER IF EXISTS '${user}'@'127.0.0.1';\n`;
  const files = { 'set-up.sql': setUp, ...(tls && tlsFiles(tls)) };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content, { mode: 0o600 });
  const shared = ['--no-defaults', `--datadir=${folder}/data`, ...(process.getuid?.() === 0 ? ['--user=root'] : [])];
  await flavour.initialize(server, shared);
  const settings = {
    port,
    'bind-address': '127.0.0.1',
    socket: `${folder}/socket`,
    'init-file': `${folder}/set-up.sql`,
    'skip-name-resolve': 'ON',
    'character-set-server': 'utf8mb4',
    'default-time-zone': '+00:00',
    'innodb-buffer-pool-size': '1G',
    'innodb-flush-log-at-trx-commit': 0,
    'max-allowed-packet': '64M',
    'loose-mysqlx': 'OFF',
    ...(tls && {
      'require-secure-transport': 'ON',
      'ssl-cert': `${folder}/server.crt`,
      'ssl-key': `${folder}/server.key`,
      'ssl-ca': `${folder}/client.crt`,
    }),
  };
  const flags = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
  return launch(server, [...shared, ...flags, '--skip-log-bin'], { folder, ready });
}

const service = (flavour: Flavour, tls?: ServerTls): Service<DatabaseServer> => ({
  name: flavour.name,
  async install() {
    if (!flavour.findServer() && (tls || !(await dockerAnswers()))) await flavour.install();
  },
  async start() {
    const port = await freePort();
    const run = async (sql: string, database?: string): Promise<Rows> => {
      const ssl = tls && { rejectUnauthorized: false };
      const connection = await createConnection({
        host: '127.0.0.1',
        port,
        user,
        password,
        database,
        ssl,
        multipleStatements: true,
        allowPublicKeyRetrieval: true,
      });
      // The added statement makes the result a list, however many `sql` holds.
      const [results] = await connection.query(`DO 0; ${sql}`).finally(() => connection.destroy());
      const last = (results as unknown[]).at(-1);
      return Array.isArray(last) ? last : [];
    };
    const inDocker = !tls && (await dockerAnswers());
    const ready = (): Promise<Rows> => run('SELECT 1');
    const { stop } = await (inDocker ? startContainer(flavour.image, port) : startLocal(flavour, port, ready, tls));
    return databaseServer({ scheme: 'mysql', user, port, run, stop });
  },
});

export const mariadbService = (tls?: ServerTls): Service<DatabaseServer> => service(mariadbFlavour, tls);
export const mariadb: Service<DatabaseServer> = mariadbService();
export const mysqlService = (tls?: ServerTls): Service<DatabaseServer> => service(mysqlFlavour, tls);
export const mysql: Service<DatabaseServer> = mysqlService();
